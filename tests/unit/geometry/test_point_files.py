import gzip
import io

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from polyseme import BadFileError
from polyseme_services.geometry.cloud import PointCloud
from polyseme_services.geometry.point_files import read_points
from tests.made import source_of

POINTS = [[1.5, -2.0, 3.0], [0.25, 5.0, 1e-3]]


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "1.5,-2,3\n0.25,5,0.001\n",
        "\ufeffx,y,z\r\n1.5,-2,3\r\n\r\n.25,+5,1E-3",
        "Survey of 2024,,\n,,\nx,y,z\n1.5, -2, 3,\n0.25, 5, 1e-3,\n,,\n",
        "sep=;\nx;y;z\n1,5;−2;3\n0,25;5;1,0E-03\n",
        '"1,5","-2","3"\n"0,25","5","0,001"\n',
        "1,5\t-2\t3\r0,25\t5\t0,001\r",
        "# 3 columns\n  1.5  -2 3\n 0.25   5 0.001\n",
        "1,5 -2 3,0\n0,25 5,0 0,001\n",
        ",0,1,2\n0,1.5,-2,3\n1,0.25,5,0.001\n",
        '"","x","y","z"\n"a",1.5,-2,3\n"b",0.25,5,0.001\n',
        '"x" "y" "z"\n1 1.5 -2 3\n2 0.25 5 0.001\n',
        '"x" "y" "z"\n"1" 1.5 -2 3\n"2" 0.25 5 0.001\n',
        ",Unnamed: 0,x,y,z\n0,0,1.5,-2,3\n1,1,0.25,5,0.001\n",
        "ID,x,y,z\n7,1.5,-2,3\n9,0.25,5,0.001\n",
        gzip.compress(b"1.5,-2,3\n0.25,5,0.001\n", mtime=0),
        npy(np.asfortranarray(POINTS, ">f8")),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, content):
    assert read_points(source_of(tmp_path, content)).tolist() == POINTS


@pytest.mark.parametrize("seed", range(20))
def test_any_cloud_comes_back_whatever_its_separators(tmp_path, seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=random.integers(2, 9, 2)) * 10.0 ** random.integers(-8, 8)
    separator, mark = [",.", ";.", ";,", "\t.", "\t,", " .", " ,"][seed % 7]
    lines = [separator.join(repr(x).replace(".", mark) for x in row) for row in points.tolist()]
    text = "\n".join(["Title"] * (seed % 3) + lines)
    assert read_points(source_of(tmp_path, text)).tolist() == points.tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no numbers"),
        ("x,y\n", "has no numbers"),
        ("1,2\n3,4,5\n6,7\n", "line 2: other lines have 2 values, and this one 3"),
        ("1.O,2\n3,4\n5,6\n", 'line 1, column 1: "1.O" is not a number'),
        ("nan,nan\n3,4\n5,6\n", 'line 1, column 1: "nan"'),
        ("x,y\n1.0,\n2,3\n4,5\n", "line 2: other lines have 2 values, and this one 1"),
        ("X,V1\n" + "".join(f"{i},0.5\n" for i in range(1, 6)), "the rows' numbers"),
        ("0,0\n1e-200,0\n", "Scale them up"),
        pytest.param("1,2\n" * 100_010, "over 100,000 rows", id="long"),
        ("1,2,3\n4,,6\n", 'line 2, column 2: ""'),
        ("x,y,kind\n1,2,rose\n3,4,iris\n", 'line 2, column 3: "rose"'),
        ("0,1\n0.5,0.5\n2.0,1.5\n", "columns' numbers"),
        ("x,y\n1,5,2,5\n3,25,4,0\n", "both values and decimals"),
        ("1,234;2\n0.5;3\n", "one decimal mark"),
        ("1\n2\n3\n", "at least 2 coordinates"),
        ("1,2\n1e999,2\n", "point 1: coordinates must be finite"),
        ("1,2\n3,4\n".encode("utf-16"), "not UTF-8"),
        (npy(np.zeros(5)), r"shape \(5,\)"),
        (npy(np.zeros((100_001, 2), np.int8)), "100,001 points"),
        (npy(np.zeros((5, 2)))[:-9], "not a whole array"),
        (npy(np.array([[{}, {}]])), "not a whole array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_bad_or_ambiguous_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        read_points(source_of(tmp_path, content))


@pytest.mark.parametrize("dimensions", [2, 30])
def test_neighbours_are_exact_far_from_the_origin_and_skip_only_the_centres_duplicates(
    tmp_path, dimensions
):
    random = np.random.default_rng(0)
    points = 1e9 + random.normal(size=(40, dimensions))[random.integers(40, size=120)]
    cloud, rows = PointCloud.saved(tmp_path / "p.npy", points), np.arange(120)
    found = zip(cloud.neighbourhoods(rows, 15), cloud.rows_in_annulus(rows, 1, 7.5), strict=True)
    for (near, ring), radii in zip(found, cdist(points, points), strict=True):
        assert near.radii == pytest.approx(np.sort(radii[radii > 0])[:15])
        assert sorted(radii[ring]) == sorted(set(radii[(radii >= 1) & (radii <= 7.5)]))
