/* Data and delete files in JSON, as Iceberg Java and PyIceberg parse them. Private to this folder.
 */
#pragma once

#include "scan/scan.h"

/* ERROR_INTERNAL if a partition value is not of its field's type. */
MUST_CHECK bool buf_add_content_file(Buf *buf, const Scan *scan, const ScanSpec *spec,
                                     const DataFile *file, Error *err);
