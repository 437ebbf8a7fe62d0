"""Find the subjects in the paragraphs of Python's language reference, which comes with Python."""

from pydoc_data.topics import topics

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from centra import KMeans

paragraphs = sorted(
    {part for page in topics.values() for part in page.split("\n\n") if len(part.split()) >= 25}
)
words = TfidfVectorizer(stop_words="english", min_df=3, token_pattern=r"[a-z]{3,}")
X = words.fit_transform(paragraphs)
X = X[X.getnnz(axis=1) > 0]  # a paragraph with no known word has no direction

# The matrix stays sparse. With the cosine, a centre is a direction: a weight for each word.
model = KMeans(10, metric="cosine", random_state=0).fit(X)

vocabulary = words.get_feature_names_out()
for size, center in zip(np.bincount(model.labels_), model.cluster_centers_, strict=True):
    print(f"{size:4} paragraphs:", *vocabulary[np.argsort(-center)[:7]])
