/* Tells the system's code from the programs' own, by where its modules were loaded from. */
#pragma once

#include "model/trace/gb-trace.h"

/* Immutable and reference-counted. */
typedef struct GbSystemCode GbSystemCode;

GbSystemCode *gb_system_code_get (GbTrace *trace, GError **error);
void gb_system_code_unref (GbSystemCode *system);

/* @name is the string id of "module!function". */
gboolean gb_system_code_has (const GbSystemCode *system, guint32 name);
/* The innermost frame of the stack that ends at @node that is not the system's; @node if all are. */
guint32 gb_system_code_find_own_frame (const GbSystemCode *system, const GbTree *tree, guint32 node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSystemCode, gb_system_code_unref)
