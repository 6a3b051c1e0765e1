interface LinkState {
  handle: number;
  link_name: string;
  max_message_size: number | 'unlimited';
  delivery_count: number;
  credit: number;
}

/** The client sends on it. The anonymous terminus has no address. */
export interface IncomingLinkState extends LinkState {
  snd_settle_mode: 'unsettled' | 'settled' | 'mixed';
  target_address: string | null;
  unconfirmed_messages: number;
}

/** The client receives on it. */
export interface OutgoingLinkState extends LinkState {
  source_address: string;
  queue_name: string;
  send_settled: boolean;
  filter: { name: string; descriptor: string | number; value: string | number }[];
  consumer_timeout: boolean;
}

/** An AMQP 1.0 session, as RabbitMQ's HTTP API shows it. */
export interface SessionState {
  channel_number: number;
  handle_max: number;
  next_incoming_id: number;
  incoming_window: number;
  next_outgoing_id: number;
  remote_incoming_window: number;
  remote_outgoing_window: number;
  outgoing_unsettled_deliveries: number;
  incoming_links: IncomingLinkState[];
  outgoing_links: OutgoingLinkState[];
}
