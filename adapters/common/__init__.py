"""What several adapters share, and the parts of the contract that have a file of their own."""
