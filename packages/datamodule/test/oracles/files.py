"""Writes tables, records and arrays into a folder with pandas, pyarrow, openpyxl and NumPy."""
import io, json, os, sys
import numpy as np, pandas as pd, pyarrow as pa, pyarrow.parquet as pq
from PIL import Image

os.chdir(sys.argv[1])
rng, count = np.random.default_rng(0), 120
table = pd.DataFrame({
    "size": rng.normal(60, 20, count).round(3),
    "share": rng.random(count).round(4).astype("float32"),
    "rooms": pd.array([None if row % 17 == 3 else row % 5 for row in range(count)], dtype="Int64"),
    "city": pd.Categorical(rng.choice(["Oslo", "Zürich", "東京", None], count)),
    "zip": rng.choice(["00501", "01234", "90210"], count),
    "store_id": rng.integers(1, 4, count),
    "lift": rng.random(count) > 0.5,
    "built": pd.Timestamp("1950-01-01") + pd.to_timedelta(rng.integers(0, 25000, count), unit="D"),
    "listed_at": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 10**7, count), unit="s"),
    "note": [f'flat "{row}",\nwith a view' for row in range(count)],
})
table["rent"] = (table["size"] * 12 + table["lift"] * 100).round(2)
table.loc[5, "built"] = pd.NaT
table.to_csv("table.csv", index=False)
for compression in ["snappy", "zstd", "gzip"]:
    table.to_parquet(f"{compression}.parquet", compression=compression, row_group_size=50)
# JSON and workbooks have no float32, so pandas would write its rounding error into them.
wide = table.assign(share=table["share"].astype(str).astype(float))
wide.to_json("table.jsonl", orient="records", lines=True, date_format="iso")
wide.to_json("table.jsonl.gz", orient="records", lines=True, date_format="iso")
wide.to_json("table.json", orient="records")
wide.to_json("indented.json", orient="records", indent=2, date_format="iso", force_ascii=False)
wide.to_json("columns.json", date_format="iso")
wide.to_excel("table.xlsx", index=False)
with pd.ExcelWriter("titled.xlsx") as writer:
    pd.DataFrame({"about": ["made up"], "rows": [count]}).to_excel(writer, sheet_name="Read me", index=False)
    wide.to_excel(writer, sheet_name="Flats", index=False, startrow=3, startcol=1)
    sheet = writer.sheets["Flats"]
    sheet["B1"] = "Flats for rent"
    sheet.merge_cells("B1:E1")
    sheet.insert_rows(20, 2)
    sheet["B9"] = str(sheet["B9"].value)
    sheet.append([None, "Source: made up"])
os.makedirs("hub/data")
for shard in range(3):
    table[40 * shard : 40 * shard + 40].to_parquet(f"hub/data/train-{shard:05}-of-00003.parquet", index=False)
table[:7].to_parquet("hub/data/test-00000-of-00001.parquet", index=False)
os.makedirs("tables")
table.to_parquet("tables/flats.parquet")
table[["city"]].to_parquet("tables/places.parquet")

picture = io.BytesIO()
Image.new("RGB", (3, 2), (200, 100, 50)).save(picture, "PNG")
def record(row):
    image = {"bytes": picture.getvalue(), "path": None}
    return {"id": 2**60 + row, "tokens": [row, 2**40], "messages": [{"role": "user", "content": f"é{row}"}], "image": image, "label": row % 2}
pq.write_table(pa.Table.from_pylist([record(row) for row in range(9)]), "nested.parquet", row_group_size=4)
large = [{**record(row), "noise": rng.bytes(20_000)} for row in range(100)]
pq.write_table(pa.Table.from_pylist(large), "large.parquet", row_group_size=30)

arrays = {}
for kind in "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8".split():
    for byte_order, order in ["<C", ">C", "<F", ">F"]:
        values = rng.normal(0, 40, (2, 3, 4))
        name = f"{kind}-{'big' if byte_order == '>' else 'little'}-{order}"
        arrays[name] = (abs(values) if kind[0] == "u" else values > 0 if kind == "b1" else values).astype(byte_order + kind, order=order)
arrays.update(scalar=np.array(2.5), empty=np.zeros((0, 3)), vector=np.arange(3))
for name, array in arrays.items():
    np.save(name, array)
np.savez("plain", **arrays)
np.savez_compressed("compressed", **arrays)
np.save("objects", np.array([{"a": 1}]))
np.savez("mixed", x=np.arange(3), names=np.array(["cat", "dog"]))
print(json.dumps({name: dict(shape=array.shape, data=array.astype(float).ravel().tolist()) for name, array in arrays.items()}))
