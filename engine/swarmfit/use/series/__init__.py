"""What is asked of a model as time goes on."""
