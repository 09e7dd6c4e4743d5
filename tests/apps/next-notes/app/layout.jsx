export default function Layout({ children }) {
  return (
    <html lang="en">
      <head>
        <script src={process.env.TABWIRE_SCRIPT} />
      </head>
      <body>{children}</body>
    </html>
  );
}
