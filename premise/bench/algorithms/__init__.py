"""Other people's methods, written anew from their descriptions, for the files in baselines/."""
