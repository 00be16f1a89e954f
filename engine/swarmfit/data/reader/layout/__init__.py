"""Where the names and the samples are in a grid."""
