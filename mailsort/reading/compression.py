"""The formats in which Dovecot compresses message files."""

import bz2
import lzma
import sys
import zlib

import lz4.block

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_PACKED_BYTES = 1024 * 1024
"""bzip2 gives nothing until it has a whole block, of up to 900 kB."""
MAX_WINDOW_BYTES = 128 * 1024 * 1024
"""Twice what `xz -9` needs, and zstd's own limit."""

ERRORS = (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, lz4.block.LZ4BlockError)

_LZ4_HEADER_BYTES = 19
_LZ4_MAX_CHUNK_BYTES = 1024 * 1024


def decompress(packed: bytes, limit: int) -> bytes:
    """The first `limit` bytes, at a cost that does not depend on how many more there are."""
    if packed.startswith(b"\x1f\x8b"):
        return zlib.decompressobj(wbits=31).decompress(packed, limit)
    if packed.startswith(b"BZh"):
        return bz2.BZ2Decompressor().decompress(packed, limit)
    if packed.startswith(b"\xfd7zXZ"):
        return lzma.LZMADecompressor(memlimit=MAX_WINDOW_BYTES).decompress(packed, limit)
    if packed.startswith(b"Dovecot-LZ4"):
        return _decompress_lz4(packed, limit)
    return zstd.ZstdDecompressor().decompress(packed, limit)


def _decompress_lz4(packed: bytes, limit: int) -> bytes:
    """Dovecot's own framing (iostream-lz4.h): a header, then blocks that each follow their length."""
    unpacked = bytearray()
    end = _LZ4_HEADER_BYTES
    while end < len(packed) and len(unpacked) < limit:
        start = end + 4
        end = start + int.from_bytes(packed[end:start], "big")
        unpacked += lz4.block.decompress(packed[start:end], uncompressed_size=_LZ4_MAX_CHUNK_BYTES)
    return bytes(unpacked[:limit])
