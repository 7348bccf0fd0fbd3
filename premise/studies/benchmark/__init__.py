"""The study that ranks miners and reproduces the figures of the PREMISE paper."""
