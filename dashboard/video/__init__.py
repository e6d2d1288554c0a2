"""Videos of plays. The browser draws the frames with the court's own code, and the server encodes them."""
