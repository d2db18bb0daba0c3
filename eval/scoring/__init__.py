"""From stored trials to numbers. Nothing here touches a socket or a file."""
