/* Turns the kernel and user halves of stacks into the builder's frames and stacks.
 *
 * While streaming, a half is only hashed and, if new, set aside: the images that give its addresses a meaning
 * may not be known before the closing rundown. */
#pragma once

#include "import/core/gb-spool.h"
#include "import/formats/etl/trackers/gb-etw-import.h"

/* Windows cuts a stack here. */
#define GB_STACK_MAX_FRAMES 192

typedef guint32 GbHalf;
#define GB_NO_HALF 0

/* What a row keeps of its stack until the end. */
typedef union
{
  struct
  {
    GbHalf kernel;
    GbHalf user;
  };
  guint32 stack; /* after gb_stack_table_join_rows() */
} GbHalves;

typedef struct
{
  const guint8 *addresses; /* leaf first */
  guint32 n_frames;
  guint8 pointer_size;
  gboolean starts_in_kernel;
  gboolean reaches_user_mode;
  guint64 digest;     /* see gb-stack-digest.h; may be GB_NO_DIGEST */
  gboolean has_owner; /* the digest includes the process id */
} GbFrames;

/* Whose addresses a half holds, and when. */
typedef struct
{
  guint32 process;
  guint32 process_epoch;
  guint32 kernel_epoch;
  gint64 time_ns;
} GbCodeContext;

typedef struct
{
  guint32 process;
  guint64 address;
  gint64 time_ns;
} GbCodeAddress;

/* So many rows go through one short loop for each step, so that their cache misses overlap. */
#define GB_STACK_GROUP_ROWS 128

/* Tells contexts apart, by the process and the sum of the epochs. It is never 0. */
static inline guint32
gb_code_context_hash (guint32 process, guint32 epoch)
{
  return (process * 0x9e3779b1 + epoch) | 1u << 31;
}

GbStackTable *gb_stack_table_new (GbEtwImport *etw);
void gb_stack_table_free (GbStackTable *table);

GbHalf gb_stack_table_intern (GbStackTable *table, const GbFrames *frames, const GbCodeContext *context);
/* Fetches into the processor's cache what interning the half with @digest will need. */
void gb_stack_table_anticipate (const GbStackTable *table, guint64 digest);
/* A half whose frames will come later, or never. */
GbHalf gb_stack_table_promise (GbStackTable *table);
/* The addresses must stay valid until gb_stack_table_flush(). */
void gb_stack_table_fulfil (GbStackTable *table, GbHalf promise, const GbFrames *frames,
                            const GbCodeContext *context);
void gb_stack_table_flush (GbStackTable *table);

/* Once the images are final. Frames can be asked for from then on too, but stacks only after it. The getters
 * take stored process ids and give stored ids. */
gboolean gb_stack_table_resolve (GbStackTable *table, GError **error);
guint32 gb_stack_table_get_frame (GbStackTable *table, guint32 process, guint64 address, gint64 time_ns);
/* The same for up to GB_STACK_GROUP_ROWS, in half the time. */
void gb_stack_table_get_frames (GbStackTable *table, const GbCodeAddress *addresses, gsize count,
                                guint32 *frames);
guint32 gb_stack_table_get_start_frame (GbStackTable *table, guint32 process, guint64 address,
                                        gint64 time_ns);
/* GB_NO_ID if neither half is known. */
guint32 gb_stack_table_get_stack (GbStackTable *table, GbHalves halves);
/* Has a worker apply gb_stack_table_get_stack() to the GbHalves at @field_offset of all @rows, ahead of
 * gb_spool_next(). Until the last row is given, nothing else may ask for a stack. */
void gb_stack_table_join_rows (GbStackTable *table, GbSpool *rows, gsize field_offset);
