"""Line-based editors, which change what they are asked to and keep every other byte."""
