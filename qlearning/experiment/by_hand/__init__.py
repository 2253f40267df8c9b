"""Learning from steps that a person gives or takes."""
