/* Interns stacks, and writes the three tables that model/trace/gb-stacks.h describes.
 *
 * While streaming, a half is only hashed and, if new, set aside: the images that give its addresses a meaning
 * may not be known before the closing rundown. */
#pragma once

#include "import/gb-spool.h"
#include "import/kernel/gb-kernel.h"

/* Windows cuts a stack here. */
#define GB_STACK_MAX_FRAMES 192

typedef guint32 GbHalf;
#define GB_NO_HALF 0

/* What a row keeps of its stack until the end. */
typedef struct
{
  GbHalf kernel;
  GbHalf user;
} GbHalves;

typedef struct
{
  const guint8 *addresses; /* leaf first */
  guint32 n_frames;
  guint8 pointer_size;
  gboolean starts_in_kernel;
  gboolean reaches_user_mode;
} GbFrames;

/* Whose addresses a half holds, and when. */
typedef struct
{
  guint32 process;
  guint32 process_epoch;
  guint32 kernel_epoch;
  gint64 time_ns;
} GbCodeContext;

GbStackTable *gb_stack_table_new (GbKernel *kernel);
void gb_stack_table_free (GbStackTable *table);

GbHalf gb_stack_table_intern (GbStackTable *table, const GbFrames *frames, const GbCodeContext *context);
/* A half whose frames will come later, or never. */
GbHalf gb_stack_table_promise (GbStackTable *table);
void gb_stack_table_fulfil (GbStackTable *table, GbHalf promise, GbHalf half);

/* Once the images are final. The three getters work after it, take stored process ids and give stored ids. */
gboolean gb_stack_table_resolve (GbStackTable *table, GError **error);
guint32 gb_stack_table_get_frame (GbStackTable *table, guint32 process, guint64 address, gint64 time_ns);
guint32 gb_stack_table_get_start_frame (GbStackTable *table, guint32 process, guint64 address,
                                        gint64 time_ns);
/* GB_NO_ID if neither half is known. */
guint32 gb_stack_table_get_stack (GbStackTable *table, GbHalves halves);
/* Fetches into the processor's cache what that needs for the coming @rows, whose GbHalves are at
 * @field_offset. */
void gb_stack_table_look_ahead (const GbStackTable *table, const GbSpool *rows, gsize field_offset);
void gb_stack_table_finish (GbStackTable *table);
