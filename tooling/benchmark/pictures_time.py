"""With `write FOLDER`, makes JPEG files like ImageNet's. With `FOLDER WORKERS`, times torchvision's loader on them."""
import json, os, sys, time
import numpy as np
from PIL import Image


def write(folder):
    rng = np.random.default_rng(0)
    for number in range(512):
        size = (500, 375) if number % 4 else (375, 500)
        # Noise at several scales compresses as a photograph does, to about ImageNet's 110 kB.
        noise = lambda side: Image.fromarray(rng.integers(0, 256, (side, side, 3), dtype=np.uint8))
        pixels = sum(share * np.asarray(noise(side).resize(size)) for side, share in [(6, 0.5), (50, 0.3), (400, 0.2)])
        os.makedirs(f"{folder}/{number % 8}", exist_ok=True)
        Image.fromarray(pixels.astype(np.uint8)).save(f"{folder}/{number % 8}/{number}.jpg", quality=96)


def seconds_on_cpu(workers):
    """Linux's count for this process and for its workers."""
    stats = [open(f"/proc/{pid}/stat").read().rsplit(")")[1].split() for pid in ["self", *(w.pid for w in workers)]]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def measure(folder, workers):
    import multiprocessing, torch
    from torchvision.datasets import ImageFolder
    from torchvision.transforms import v2

    torch.set_num_threads(1)
    transform = v2.Compose([
        v2.RandomResizedCrop(224), v2.RandomHorizontalFlip(), v2.ToImage(), v2.ToDtype(torch.float32, scale=True),
        v2.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ])
    pictures = ImageFolder(folder, transform)
    loader = torch.utils.data.DataLoader(pictures, 32, shuffle=True, num_workers=workers, persistent_workers=workers > 0)
    passes = []
    for _ in range(4):
        cpu, start = seconds_on_cpu(multiprocessing.active_children()), time.perf_counter()
        for _ in loader:
            pass
        seconds = time.perf_counter() - start
        passes.append(dict(seconds=seconds, cpu=seconds_on_cpu(multiprocessing.active_children()) - cpu))
    print(json.dumps(passes))


if __name__ == "__main__":
    write(sys.argv[2]) if sys.argv[1] == "write" else measure(sys.argv[1], int(sys.argv[2]))
