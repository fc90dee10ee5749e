/* Numbers the texts of stored rows, and writes them as model/trace/gb-texts.h describes. */
#pragma once

#include "import/core/gb-cursor.h"
#include "model/store/gb-store-writer.h"

typedef struct GbTextPool GbTextPool;

/* Makes a text, for g_free(), for something that was never named. */
typedef char *(*GbDescribeFunc) (guint64 key);

GbTextPool *gb_text_pool_new (void);
void gb_text_pool_free (GbTextPool *pool);

/* These return a cell: GB_NULL for an empty text. */
gint64 gb_text_pool_add (GbTextPool *pool, const char *text);
gint64 gb_text_pool_read (GbTextPool *pool, GbCursor *utf16);
/* Returns a promise: a cell whose text may come later. If none does, the text is made from @key. */
gint64 gb_text_pool_promise (GbTextPool *pool, GbDescribeFunc describe, guint64 key);
void gb_text_pool_fulfil (GbTextPool *pool, gint64 promise, gint64 text);

/* Call after the last event. Turns a promise into its final cell. */
gint64 gb_text_pool_resolve (GbTextPool *pool, gint64 cell);
/* The text of a resolved cell; "" for GB_NULL. */
const char *gb_text_pool_get (const GbTextPool *pool, gint64 text);
/* Its pages count down from *@page. */
void gb_text_pool_write (const GbTextPool *pool, GbStoreWriter *writer, const char *table, guint32 *page);
