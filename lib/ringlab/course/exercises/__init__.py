"""One module for each chapter. Each public function makes an `Exercise` from a `Random`."""
