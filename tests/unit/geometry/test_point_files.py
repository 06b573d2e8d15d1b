import gzip
import pickle
from contextlib import suppress

import numpy as np
import pytest
from safetensors import numpy as safetensors

from polyseme import BadFileError
from polyseme_services.geometry.points.reading import read_cloud
from tests.files import npy, npz, zipped
from tests.made import damaged_copies, source_of

POINTS = [[1.5, -2.0, 3.0], [0.25, 5.0, 1e-3]]


def read_points(source):
    return read_cloud(source).values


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
        ("x,y,z\n1,2,0.5 m\n3,4,1.5 m\n", 'line 2, column 3: "0.5 m"'),
        ("x,y,z\n1,2,12 mm\n3,4,7 mm\n", 'line 2, column 3: "12 mm" is not a number'),
        ("x,y,z\n1,2,$12\n3,4,$7\n", 'line 2, column 3: ".12" is not a number'),
        ("0,1\n0.5,0.5\n2.0,1.5\n", "columns' numbers"),
        ("x,y\n1,5,2,5\n3,25,4,0\n", "both values and decimals"),
        ("1,234;2\n0.5;3\n", "one decimal mark"),
        ("1\n2\n3\n", "at least 2 coordinates"),
        ("1,2\n1e999,2\n", "point 1: coordinates must be finite"),
        ("1,2\n3,4\n".encode("utf-16"), "not UTF-8"),
        (npy(np.zeros(5)), r"shape \(5,\)"),
        (npy(np.zeros((100_001, 2), np.int8)), "100,001 points"),
        (npy(np.zeros((5, 2)))[:-9], "truncated"),
        (npy(np.array([[{}, {}]] * 2)), "a pickle, which is never loaded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_bad_or_ambiguous_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        read_points(source_of(tmp_path, content))


def test_a_first_point_that_looks_like_a_count_is_kept(tmp_path):
    assert read_points(source_of(tmp_path, "2,2\n0.5,1\n1.5,3\n"))[0].tolist() == [2, 2]


LINES = "1.5 -2 3\n0.25 5 0.001\n"
OTHER_FORMATS = {
    "a.npy.gz": gzip.compress(npy(POINTS), mtime=0),
    "a.npz": npz(scale=np.ones(7), points=POINTS),
    "a.safetensors": safetensors.save({"points": np.array(POINTS)}),
    "a.off": f"# A mesh\nOFF\n\n2 1 0\n{LINES}3 0 1 0\n",
    "modelnet.off": f"OFF2 0 0\r\n{LINES}",
    "coloured.off": "COFF\n2 0 0\n1.5 -2 3 9 9 9 1\n0.25 5 0.001 9 9 9 1\n",
    "gudhi.off": f"nOFF\n3 2 0 0\n{LINES}",
    "molecule.xyz": "2\nenergy -1.5 at 3 K\nC 1.5 -2.0 3.0\nCl 0.25 5.0 0.001\n",
    "a.xyzrgb": "1.5 -2 3 255 0 0\n0.25 5 0.001 0 0 9\n",
    "a.pts": "2\n1.5 -2 3 -700 255 0 0\n0.25 5 0.001 -650 0 0 9\n",
    "counted.txt": f"2 3\n{LINES}",
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_arrays_meshes_and_scans_give_their_positions_alone(tmp_path, name):
    assert read_points(source_of(tmp_path, OTHER_FORMATS[name], name)).tolist() == POINTS


@pytest.mark.parametrize(
    ("name", "start", "width"),
    [
        ("a.pts", "", 10),
        ("a.pts", "", 4),
        ("a.pts", "9\n", 10),
        ("a.xyz", "", 5),
        ("a.xyzn", "", 9),
    ],
)
def test_a_table_keeps_its_columns_unless_it_is_laid_out_as_a_scan(tmp_path, name, start, width):
    points = np.random.default_rng(0).normal(size=(9, width)).tolist()
    text = start + "".join(" ".join(map(repr, row)) + "\n" for row in points)
    assert read_points(source_of(tmp_path, text, name)).tolist() == points


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    whole = source_of(tmp_path, OTHER_FORMATS[name], name).path.read_bytes()
    for damaged in damaged_copies(whole, 40):
        with suppress(BadFileError):
            assert np.isfinite(read_points(source_of(tmp_path, damaged, name))).all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# .PCD\nVERSION .7\nFIELDS x y z\nDATA ascii\n" + LINES, "a PCD point cloud. Save the"),
        ("ply\nformat ascii 1.0\nend_header\n" + LINES, "a PLY mesh. Save the points as .npy"),
        ("# Blender\no a\nv 1 2 3\nv 4 5 6\n\nv 7 8 0\nf 1 2 3\n", "an OBJ mesh. Save the points"),
        (f"OFF\n3 0 0\n{LINES}", "OFF: it has 2 of the 3 points"),
        (f"OFF\n{10**12} 0 0\n{LINES}", "A cloud has 2 to 100,000"),
        (b"LASF\0\0", "a LAS, LAZ or E57 scan. Save the points as .npy"),
        (zipped({"a.csv": LINES}), "a zip file, but no .xlsx workbook or .npz"),
        (pickle.dumps(POINTS), "a pickle, which is never loaded"),
        (npz(a=POINTS, b=POINTS), "must hold one matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_is_not_read_is_named(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        read_points(source_of(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "column", "labels"),
    [
        ("x,y,z,kind\n1.5,-2,3,rose\n0.25,5,0.001,iris\n", "", ["rose", "iris"]),
        ("rose 1.5 -2 3\niris 0.25 5 0.001\n", "", ["rose", "iris"]),
        ("2 3\nrose 1.5 -2 3\niris 0.25 5 0.001\n", "", ["rose", "iris"]),
        (",x,y,z,label\n0,1.5,-2,3,1\n1,0.25,5,0.001,1\n", "", ["1", "1"]),
        (",x,y,z\n0,1.5,-2,3\n1,0.25,5,0.001\n", "", []),
        ('"x" "y" "z"\n"4" 1.5 -2 3\n"9" 0.25 5 0.001\n', "", ["4", "9"]),
        ("who,x,y,z,year\nann,1.5,-2,3,1990\nbob,0.25,5,0.001,2001\n", "Year", ["1990", "2001"]),
        ("x,y,z,sample_id\n1.5,-2,3,1125\n0.25,5,0.001,1133\n", "", ["1125", "1133"]),
        ("x,y,z,Species\n1.5,-2,3,0.0\n0.25,5,0.001,1.0\n", "", ["0.0", "1.0"]),
        ("x,y,z,name\n1.5,-2,3,3M\n0.25,5,0.001,4D\n", "", ["3M", "4D"]),
        ("x,y,z,size\n1.5,-2,3,12 mm\n0.25,5,0.001,7 mm\n", "size", ["12 mm", "7 mm"]),
        ("1.5,-2,3,7\n0.25,5,0.001,8\n", "4", ["7", "8"]),
        (npz(points=POINTS, names=["rose", "水"]), "", ["rose", "水"]),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_a_column_of_labels_is_no_coordinate(tmp_path, content, column, labels):
    cloud = read_cloud(source_of(tmp_path, content), label_column=column)
    assert (cloud.values.tolist(), cloud.labels) == (POINTS, labels)
