/*
 * Under ../sim/tracer.c there is no kernel. A runner puts its request into the words of
 * tracer_mailbox and calls tracer_ring, which is the same on every architecture.
 */
#ifndef TRACER_MAILBOX_H
#define TRACER_MAILBOX_H

enum { MAIL_PRESENT, MAIL_REQUEST, MAIL_ADDRESS, MAIL_LENGTH, MAIL_RESULT, MAIL_WORDS };

/* MAIL_EXIT has its status in place of an address. */
enum mail_request { MAIL_READ, MAIL_WRITE, MAIL_MEMORY, MAIL_EXIT };

#endif
