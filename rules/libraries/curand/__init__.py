"""cuRAND to hipRAND."""
