"""What all the other packages use: text, files, settings, and starting programs."""
