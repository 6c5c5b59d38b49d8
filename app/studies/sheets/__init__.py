"""Spreadsheets: from bytes to cells, to matched columns, to rows, to what they add to a study."""
