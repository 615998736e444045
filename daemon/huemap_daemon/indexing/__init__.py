"""The stages that read photos and compute their features, and the workers that run them."""
