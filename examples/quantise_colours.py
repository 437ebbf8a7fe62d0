"""Redraw a photo in 16 colours: quantise_colours.py OUT.png [PHOTO]"""

import sys

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from centra import KMeans

if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
# The default photo comes with scikit-learn. It is by danielbuechele on Flickr, CC BY 2.0.
photo = np.asarray(Image.open(sys.argv[2]).convert("RGB")) if sys.argv[2:] else load_sample_image("china.jpg")

# Every pixel is used, as bytes: there is no need to sample them or to convert them.
pixels = photo.reshape(-1, 3)
model = KMeans(16, random_state=0).fit(pixels)

palette = model.cluster_centers_.round().astype(np.uint8)
Image.fromarray(palette[model.labels_].reshape(photo.shape)).save(sys.argv[1])
print(f"{len(pixels):,} pixels; root mean square error {np.sqrt(model.inertia_ / pixels.size):.1f} of 255")
