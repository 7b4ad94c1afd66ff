"""What the explorer can show: each page is a list, and the text of the row under the cursor."""
