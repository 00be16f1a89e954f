"""Kernels, the one solver behind GPR and LS-SVM, fold residuals and the likelihood."""
