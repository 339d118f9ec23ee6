"""`convolution`: feature maps, worked out cell by cell."""
