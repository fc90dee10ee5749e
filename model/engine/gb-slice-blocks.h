/* The part of a pass that finds which rows of a block are in its slice. Each thread has a GbBlockReader. */
#pragma once

#include "model/engine/gb-slice.h"
#include "model/query/gb-matcher.h"
#include "model/table/gb-batch.h"

typedef enum
{
  GB_ALL_ROWS,
  GB_CORE_ROWS, /* all but the long ones */
  GB_LONG_ROWS,
} GbChunkRows;

typedef struct
{
  GbSlice *slice;
  GbBatch batch;
  GbMatcher *matcher;
  guint32 n_in_view;
  guint32 labels[GB_BLOCK_ROWS];
} GbBlockReader;

void gb_block_reader_init (GbBlockReader *reader, GbSlice *slice);
void gb_block_reader_clear (GbBlockReader *reader);

/* Moves the batch to the block of chunk @index that starts at @first, and labels the rows of the slice 1 and
 * others 0. If the slice is not chosen yet, this chooses them. FALSE if there are none. */
gboolean gb_block_reader_move (GbBlockReader *reader, guint index, guint32 first, GbChunkRows which);

/* For a slice that is being chosen: what was chosen of @count chunks from @index on, of whose rows @n_in_view
 * were in view. */
GBytes *gb_block_reader_save_choice (const GbBlockReader *reader, guint index, guint count,
                                     guint32 n_in_view);
void gb_block_reader_restore_choice (GbBlockReader *reader, guint index, guint count, GBytes *choice);
