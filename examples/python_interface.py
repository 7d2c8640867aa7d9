"""Judge one text, then count the complaints in a CSV, from Python."""

import csv
from collections import Counter
from pathlib import Path

import senttool

model = senttool.load("absa")

for item in model.predict("The price is reasonable although the service is poor.", ["price", "service"]):
    print(item["term"], item["polarity"], item["confidence"])

with Path(__file__).with_name("reviews.csv").open(encoding="utf-8", newline="") as file:
    complaints = Counter(
        (review["product"], item["term"].lower())
        for review in model.annotate(csv.DictReader(file))
        for item in review["prediction"]
        if item["term"] and item["polarity"] == "negative"
    )
for (product, term), count in complaints.most_common(3):
    print(f"{product}: {count} complaints about the {term}")
