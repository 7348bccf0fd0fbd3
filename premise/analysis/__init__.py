"""What to do with patterns once they are found."""
