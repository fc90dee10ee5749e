/* The lines of a text file of any size, in UTF-8 or, with a byte-order mark, UTF-16LE. */
#pragma once

#include "model/base/gb-platform.h"

typedef struct GbLineReader GbLineReader;

GbLineReader *gb_line_reader_new (const GbFile *file, GCancellable *cancellable);
void gb_line_reader_free (GbLineReader *reader);

/* Without the space around it, and the caller's to change until the next call. NULL at the end, and on an
 * error. */
char *gb_line_reader_next (GbLineReader *reader, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbLineReader, gb_line_reader_free)
