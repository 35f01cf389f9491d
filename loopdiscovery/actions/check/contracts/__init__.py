"""One module for each kind of contract: `problem` judges one, and `pin` proposes those that hold today."""
