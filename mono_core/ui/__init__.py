"""The dashboard: workspace state and the views that the pages show."""
