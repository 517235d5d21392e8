"""Where searches come from: query files, scripts, CI jobs and documents."""
