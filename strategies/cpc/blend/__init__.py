"""The default keyword model: neighbours, embeddings and n-grams, blended by boosted trees."""
