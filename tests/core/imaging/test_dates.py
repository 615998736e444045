"""Dates in metadata and in file names."""

import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.imaging.dates import date_in_name, parse_date

NOW = datetime(2026, 1, 1)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2019:06:07 08:09:10\0", "2019-06-07 08:09:10"),
        ("2019-06-07T08:09:10.123+02:00", "2019-06-07 08:09:10"),
        ("2019-06-07T08:09Z", "2019-06-07 08:09"),
        ("2019-06-07+02:00", "2019-06-07"),
        ("2019/6/7 8:09:10 PM", "2019-06-07 20:09:10"),
        ("2019.06.07 08.09.10", "2019-06-07 08:09:10"),
        ("2019: 6: 7  8: 9:10", "2019-06-07 08:09:10"),
        ("2019:06:07:08:09:10", "2019-06-07 08:09:10"),
        ("2019:06:07 24:09:10", "2019-06-07 00:09:10"),
        ("2019:06:07 99:99:99", "2019-06-07"),
        ("2019:06:07   :  :  ", "2019-06-07"),
        ("2019年6月7日", "2019-06-07"),
        ("2019-06-07 下午3:04", "2019-06-07"),
        ("2019:06:07T08", "2019-06-07"),
        ("2019:06:0708:09:10", "2019-06-07 08:09:10"),
        ("1965:07:   08:09:10", "1965-07-01"),
        ("7.6.19", "2019-06-07"),
        ("06/07/65 8:09", "1965-06-07 08:09"),
        ("7. Juni 2019", "2019-01-01"),
        ("20190607", "2019-06-07"),
        ("20190607T080910", "2019-06-07 08:09:10"),
        ("1965", "1965-01-01"),
        ("1970", "1970-01-01"),
        ("1965-07", "1965-07-01"),
        ("1965:07:00 00:00:00", "1965-07-01"),
        ("1965:00:00 00:00:00", "1965-01-01"),
        ("1965:  :     :  :  ", "1965-01-01"),
        ("July 1965", "1965-07-01"),
        ("summer 1987", "1987-01-01"),
        ("07.06.2019 08:09", "2019-06-07 08:09"),
        ("06/07/2019 8:09 AM", "2019-06-07 08:09"),
        ("25/06/2019", "2019-06-25"),
        ("7 June 2019", "2019-06-07"),
        ("Fri Jun 07 08:09:10 2019", "2019-06-07 08:09:10"),
        ("Fri 07 Jun 2019 08:09:10 CEST", "2019-06-07 08:09:10"),
        ("Fri, 07 Jun 2019 08:09:10 +0200", "2019-06-07 08:09:10"),
    ],
)
def test_dates_as_they_are_written(text, date):
    assert parse_date(text) == datetime.fromisoformat(date)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0000:00:00 00:00:00",
        "    :  :     :  :  ",
        "2019:02:30 08:09:10",
        "1970:01:01 00:00:00",
        "1904-01-01T00:00:00Z",
        "0001-01-01T00:00:00",
        "9999:12:31 23:59:59",
        "soon",
        "08:09:10",
    ],
)
def test_no_date(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("IMG-20180611-WA0003.jpg", "2018-06-11"),
        ("IMG_20180611_141500.jpg", "2018-06-11 14:15"),
        ("IMG20180611141500.jpg", "2018-06-11 14:15"),
        ("PXL_20180611_141500123.MP.jpg", "2018-06-11 14:15"),
        ("20180611_141500(1).jpg", "2018-06-11 14:15"),
        ("20180611_0042.jpg", "2018-06-11"),
        ("00000IMG_00000_BURST20180611141500123_COVER.jpg", "2018-06-11 14:15"),
        ("signal-2018-09-02-141500.jpg", "2018-09-02 14:15"),
        ("signal-2018-09-02-14-15-00-123.jpg", "2018-09-02 14:15"),
        ("photo_2018-06-11_14-15-00.jpg", "2018-06-11 14:15"),
        ("photo_12@11-06-2018_14-15-00.jpg", "2018-06-11 14:15"),
        ("WhatsApp Image 2018-06-11 at 14.15.00 (2).jpeg", "2018-06-11 14:15"),
        ("Screenshot_20180304-081122.png", "2018-03-04 08:11:22"),
        ("Screenshot from 2018-03-04 08-11-22.png", "2018-03-04 08:11:22"),
        ("Screen Shot 2018-03-04 at 8.11.22\u202fPM.png", "2018-03-04 20:11:22"),
        ("Bildschirmfoto 2018-03-04 um 08.11.22.png", "2018-03-04 08:11:22"),
        ("20180304_08h11m22s_grim.png", "2018-03-04 08:11:22"),
        ("微信图片_20180611141500.jpg", "2018-06-11 14:15"),
        ("1965-07-24 wedding.tif", "1965-07-24"),
        ("Urlaub 24.07.1998.jpg", "1998-07-24"),
        ("party 07-24-1998.jpg", "1998-07-24"),
        ("Scan 11th June 2018.jpg", "2018-06-11"),
        ("Photo Jun 11 2018, 2 15 00 PM.jpg", "2018-06-11 14:15"),
        ("2018-SEP-02.jpg", "2018-09-02"),
        ("FB_IMG_1528726500000.jpg", "2018-06-11 16:15"),
    ],
)
def test_dates_in_names(name, date, monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CEST-2")
        time.tzset()
        assert date_in_name(name, NOW) == datetime.fromisoformat(date)


@pytest.mark.parametrize(
    "name",
    [
        "IMG_2031.jpg",
        "DSC_2019.jpg",
        "P1010101.jpg",
        "wallpaper 1920x1080.png",
        "19201080.png",
        "Omar 12 2018.jpg",
        "scan 20190000.tif",
        "IMG_20990101_120000.jpg",
        "5e20120304ab77c1.jpg",
        "20120304ab77c1d2.jpg",
        "201203041234567890123.jpg",
        "1528726500_0a1b2c3d4e_o.jpg",
        "10382_1528726500000_8827364510_n.jpg",
    ],
)
def test_numbers_that_are_no_dates(name):
    assert date_in_name(name, NOW) is None


@given(st.text("0123456789:-/. TZ+apm年", max_size=24) | st.text(max_size=24))
def test_any_text_gives_a_plausible_date_or_none(text):
    for date in parse_date(text), date_in_name(text, NOW):
        assert date is None or (1826 <= date.year < 2100 and date.tzinfo is None)
