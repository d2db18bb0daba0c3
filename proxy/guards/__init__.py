"""What is watched for in a request and its answer. A guard knows text, and no API."""
