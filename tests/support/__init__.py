"""What several tests share. The tests are in folders named after the parts of ringlab."""
