"""The checks that a repository defines, with the files that each covers. None of them needs a sentence."""
