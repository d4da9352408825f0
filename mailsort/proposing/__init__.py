"""From the mail of a folder to a proposal. Changes nothing in the Maildir."""
