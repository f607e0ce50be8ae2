"""A caller's collector of cycles is left as it was found."""

import gc

import pytest

from adorner.collecting import SELDOM, collecting_seldom


@pytest.mark.parametrize(("own", "during"), [(500, SELDOM), (0, 0), (2 * SELDOM, 2 * SELDOM)])
def test_the_threshold_is_put_back_after_jobs_that_overlap_or_fail(own, during):
    before = gc.get_threshold()
    gc.set_threshold(own)
    try:
        with pytest.raises(KeyError), collecting_seldom():
            with collecting_seldom():
                assert gc.get_threshold()[0] == during
            assert gc.get_threshold()[0] == during
            raise KeyError
        assert gc.get_threshold() == (own, *before[1:])
    finally:
        gc.set_threshold(*before)
