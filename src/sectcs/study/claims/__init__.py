"""The trial of the claims, as `book/plan.md` lays it down."""
