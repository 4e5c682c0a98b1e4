"""Which trees get textures in software. What those give is in test_recorded_programs.py."""

import pytest

LINEAR = "how.filterMode = cudaFilterModeLinear;"
BORDERS = "how.addressMode[0] = how.addressMode[1] = cudaAddressModeBorder;"


def port(tree, settings, read, **options):
    tree.write("read.cu", f"__device__ float at(cudaTextureObject_t t) {{ return {read}; }}\n")
    tree.write(
        "make.cu",
        f"""
        cudaTextureObject_t make(cudaResourceDesc source, size_t pitch, void *rows) {{
          cudaTextureDesc how = {{}};
          {settings}
          cudaTextureObject_t texture;
          cudaCreateTextureObject(&texture, &source, &how, 0);
          return texture;
        }}
        """,
    )
    return tree.port(**options)


@pytest.mark.parametrize(
    ("settings", "read", "architecture", "is_in_software"),
    [
        (LINEAR, "tex3D<float>(t, 1, 1, 1)", "gfx90a", True),
        (LINEAR, "tex3D<float>(t, 1, 1, 1)", "gfx1100", False),
        ("", "tex3D<float>(t, 1, 1, 1)", "gfx90a", False),
        (LINEAR + BORDERS, "tex2D<float>(t, 1, 1)", "gfx90a", False),
        (BORDERS, "tex3D<float>(t, 1, 1, 1)", "gfx90a", True),
        (
            "for (int i = 0; i < 3; i++) how.addressMode[i] = cudaAddressModeBorder;",
            "tex2D<float>(t, 1, 1)",
            "gfx90a",
            False,
        ),
        ("source.res.pitch2D.pitchInBytes = pitch;", "tex2D<float>(t, 1, 1)", "gfx90a", True),
        (
            "cudaMallocPitch(&rows, &pitch, 9, 9); source.res.pitch2D.pitchInBytes = pitch;",
            "tex2D<float>(t, 1, 1)",
            "gfx90a",
            False,
        ),
        ("", "tex1Dfetch<float>(t, 1)", "gfx90a", False),
        ("", "tex1Dfetch<float>(t, 1)", "gfx942", True),
    ],
)
def test_makers_and_readers_change_together(tree, settings, read, architecture, is_in_software):
    findings = port(tree, settings, read, arch=architecture)
    assert ("porter_cudaCreateTextureObject" in tree.read("make.cu")) == is_in_software
    assert ("porter_hip.h" in tree.read("read.cu")) == is_in_software
    assert {finding.severity.value for finding in findings} == {"automatic"}


def test_arrays_stay_manual_without_texture_units(tree):
    findings = port(tree, "source.resType = cudaResourceTypeArray;", "tex2D<float>(t, 1, 1)", arch="gfx942")
    assert [finding.path for finding in findings if finding.severity == "manual"] == ["read.cu"]


@pytest.mark.parametrize(
    ("settings", "subjects"),
    [
        ("how.addressMode[0] = cudaAddressModeWrap; how.addressMode[1] = cudaAddressModeBorder;", ["address mode"]),
        ("source.res.pitch2D.pitchInBytes = 40 * sizeof(float);", ["texture pitch"]),
        ("source.res.pitch2D.pitchInBytes = 64 * sizeof(float);", []),
    ],
)
def test_an_avoidable_use_of_software_is_pointed_out(tree, settings, subjects):
    findings = port(tree, settings, "tex2D<float>(t, 1, 1)")
    assert [finding.subject for finding in findings if finding.severity == "review"] == subjects


@pytest.mark.parametrize(
    ("shape", "setting", "is_reported"),
    [
        ("cudaTextureType3D", "t.filterMode = cudaFilterModeLinear;", True),
        ("2", "t.filterMode = cudaFilterModeLinear;", False),
        ("2", "t.addressMode[0] = cudaAddressModeWrap; t.addressMode[1] = cudaAddressModeClamp;", True),
    ],
)
def test_texture_references_that_amd_misreads_are_reported(tree, shape, setting, is_reported):
    tree.write("a.cu", f"texture<float, {shape}> t;\nvoid set() {{ {setting} }}\n")
    assert any(finding.rule == "MEAN786" for finding in tree.port()) == is_reported
