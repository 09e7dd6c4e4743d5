// An admin page made of Material UI, in React's development build.
import * as Mui from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Controls() {
  const [count, setCount] = useState(0);
  const [name, setName] = useState();
  const bump = () => {
    setCount(count + 1);
    setName(undefined);
  };
  const bumpAfterRequest = async () => {
    await (await fetch("/api/slow")).json();
    bump();
  };
  return (
    <Mui.Stack direction="row" spacing={2} sx={{ my: 2 }}>
      <Mui.Button id="bump" variant="contained" onClick={bump}>
        Bump
      </Mui.Button>
      <Mui.Button id="slow" variant="outlined" onClick={bumpAfterRequest}>
        Slow
      </Mui.Button>
      <Mui.TextField id="name" label="Name" size="small" onChange={(event) => setName(event.target.value)} />
      <Mui.Typography id="status">{name === undefined ? `count ${count}` : `hello ${name}`}</Mui.Typography>
    </Mui.Stack>
  );
}

function Order({ number }) {
  return (
    <Mui.TableRow hover>
      <Mui.TableCell padding="checkbox">
        <Mui.Checkbox slotProps={{ input: { "aria-label": `Select ${number}` } }} />
      </Mui.TableCell>
      <Mui.TableCell>{`Order ${number}`}</Mui.TableCell>
      <Mui.TableCell>
        <Mui.Chip label={number % 3 ? "paid" : "open"} />
      </Mui.TableCell>
      <Mui.TableCell>
        <Mui.LinearProgress variant="determinate" value={number} aria-label="Packed" />
      </Mui.TableCell>
      <Mui.TableCell>
        <Mui.Button size="small">Edit</Mui.Button>
      </Mui.TableCell>
    </Mui.TableRow>
  );
}

const numbers = Array.from({ length: 100 }, (_, index) => index + 1);

createRoot(document.getElementById("root")).render(
  <Mui.Container>
    <Mui.CssBaseline />
    <Mui.AppBar position="static">
      <Mui.Toolbar>
        <Mui.Typography variant="h6" component="h1">
          Orders
        </Mui.Typography>
      </Mui.Toolbar>
    </Mui.AppBar>
    <Controls />
    <Mui.Tabs value={0}>
      <Mui.Tab label="All" />
      <Mui.Tab label="Open" />
    </Mui.Tabs>
    <Mui.TableContainer component={Mui.Paper}>
      <Mui.Table size="small">
        <Mui.TableBody>
          {numbers.map((number) => (
            <Order key={number} number={number} />
          ))}
        </Mui.TableBody>
      </Mui.Table>
    </Mui.TableContainer>
  </Mui.Container>,
);
