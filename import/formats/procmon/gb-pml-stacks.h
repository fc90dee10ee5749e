/* Turns the addresses of events into the store's frames and stacks. */
#pragma once

#include "import/formats/procmon/gb-pml-images.h"

typedef struct GbPmlStacks GbPmlStacks;

GbPmlStacks *gb_pml_stacks_new (const GbPmlImages *images, GbStackWriter *writer);
void gb_pml_stacks_free (GbPmlStacks *stacks);

/* GB_NO_ID if @event has none. */
guint32 gb_pml_stacks_intern (GbPmlStacks *stacks, guint32 process, const GbPmlEvent *event);
guint32 gb_pml_stacks_intern_frame (GbPmlStacks *stacks, guint32 process, guint64 address);

/* How many processes had frames of their own and no module to place them in. */
guint32 gb_pml_stacks_count_bare_processes (const GbPmlStacks *stacks);
