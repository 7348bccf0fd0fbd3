"""Case studies: real models whose errors are mined. The workflow is their interface."""
