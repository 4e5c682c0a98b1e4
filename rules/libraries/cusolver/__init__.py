"""cuSOLVER to hipSOLVER."""
