"""Only a use of the compute capability that decides something is reported, and each decision once."""


def test_one_finding_for_each_decision(tree):
    lines = """
        int lanes(cudaDeviceProp p) {
          printf("%d %d", p.major * 10 + p.minor, _ConvertSMVer2Cores(p.major, p.minor));
          if (p.major > 99) return 0;
          if (p.major == 7) return 64;
          else if (p.major == 8) return 128;
          return p.major * 10 + p.minor >= 80;
        }
    """
    tree.write("a.cu", lines)
    assert [each.line for each in tree.findings() if each.rule == "MEAN102"] == [4, 6]
