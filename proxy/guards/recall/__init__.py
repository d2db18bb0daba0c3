"""Live recall from the model's own labels: what it puts into `ad_soyad` is a name, whether or not that was found."""
